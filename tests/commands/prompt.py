"""Runs many statements in one dotlens process."""

import json
import os
import subprocess

DOTLENS = os.environ["DOTLENS"]
MARK = "<<<next>>>"
# The longest tests take one statement in this many.
STRIDE = 1 if os.environ.get("THOROUGH") else 3
COMMANDS = (
    "lower which less edit code_lowered code_typed code_warntype code_loop code_llvm code_native"
    " explain"
).split()


def session(statements, *flags):
    """What each statement prints, errors included."""
    script = "".join(f'{statement}\nprintln("{MARK}")\n' for statement in statements)
    done = subprocess.run(
        [DOTLENS, *flags],
        input=script.encode(),
        stdout=subprocess.PIPE,
        stderr=subprocess.STDOUT,
        timeout=600,
    )
    outputs = done.stdout.decode(errors="replace").split(MARK + "\n")[:-1]
    if len(outputs) != len(statements):
        raise AssertionError(f"dotlens stopped at {statements[len(outputs)]}")
    return outputs


def ask(setup, statements, *flags):
    """Maps each statement to what it prints after the setup, which must succeed."""
    statements = list(statements)
    first, *outputs = session([setup, *statements], *flags)
    if "ERROR" in first:
        raise AssertionError(first)
    return dict(zip(statements, outputs))


def objects(setup, command, expressions, *flags):
    """Maps each expression to the command's JSON object."""
    expressions = list(expressions)
    outputs = ask(setup, [f"@{command} format=:json {ex}" for ex in expressions], *flags)
    for statement, output in outputs.items():
        if not output.startswith("{"):
            raise AssertionError(f"{statement}\n{output}")
    return dict(zip(expressions, map(json.loads, outputs.values())))
