criterion = dependency('criterion')

# Each file is a program, built with the part that it tests.
foreach name, part : {'syntax': syntax}
  program = executable(name, name + '.c', dependencies: [criterion, part])
  test('unit-' + name, program, env: environment, timeout: 300)
endforeach
