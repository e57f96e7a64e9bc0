# The prelude's build tool needs this one too.
subject_source = files('subject.c')

core_sources += subject_source + files(
  'arrays.c',
  'assign.c',
  'calls.c',
  'closures.c',
  'control.c',
  'desugar.c',
  'dots.c',
  'emit.c',
  'evaluators.c',
  'forms.c',
  'fusion.c',
  'generated.c',
  'goto.c',
  'lower.c',
  'methods.c',
  'modules.c',
  'resolve.c',
  'shape.c',
  'signature.c',
  'structs.c',
  'term.c',
  'tree.c',
  'variables.c',
)
