criterion = dependency('criterion', required: false)
round_trip_source = files('round_trip.c')

foreach name, parts : {'syntax': [round_trip_source, syntax], 'cores': [[], support]}
  if criterion.found()
    program = executable(name, name + '.c', parts[0], dependencies: [criterion, parts[1]])
    test('unit-' + name, program, env: environment, timeout: 300)
  else
    test('unit-' + name, if_possible, args: ['Criterion', 'false'])
  endif
endforeach
