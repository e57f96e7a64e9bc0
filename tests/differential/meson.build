# For syntax.py.
executable('round_trip', 'round_trip.c', round_trip_source, dependencies: core, build_by_default: false)
