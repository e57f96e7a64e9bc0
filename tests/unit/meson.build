criterion = dependency('criterion')
round_trip_source = files('round_trip.c')

program = executable('syntax', 'syntax.c', round_trip_source, dependencies: [criterion, syntax])
test('unit-syntax', program, env: environment, timeout: 300)

program = executable('cores', 'cores.c', dependencies: [criterion, support])
test('unit-cores', program, env: environment)
