"""What a generated header's lookup really costs: its flash, and its slowest call under emulation.

A *probe* is one C function that calls the lookup in t.h. Linked alone, it gives the flash. Linked with a
*driver* that calls it on a list of cases, it gives the time: from a timer on a simulated AVR, and on a
Cortex-M0 by adding up the cycles of the instructions that QEMU traces. On other chips those instructions are counted.
"""

import itertools
import re
import subprocess
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

SMALL = ["-Os", "-ffunction-sections", "-fdata-sections", "-Wl,--gc-sections"]
CORTEX_M0 = ["arm-none-eabi-gcc", "-mcpu=cortex-m0", "-mthumb", "-nostartfiles", *SMALL]
AVR = ["avr-gcc", "-mmcu=atmega644p", *SMALL]
RISC_V = ["riscv64-unknown-elf-gcc", "-ffreestanding", "-nostdlib", "-msmall-data-limit=0", *SMALL]
COMPILERS = {
    "avr": AVR,
    "cortex-m0": CORTEX_M0,
    "cortex-m4": ["arm-none-eabi-gcc", "-mcpu=cortex-m4", "-mthumb", *SMALL],
    "rv32imc": [*RISC_V, "-march=rv32imc", "-mabi=ilp32"],
    "rv32ec": [*RISC_V, "-march=rv32ec", "-mabi=ilp32e"],
}

# Calls the probe on each case, and reports whether all were right: on AVR through the serial port, and
# under QEMU as its exit status.
DRIVER = """
#include <stdint.h>
#include "cases.h"
RESULT probe(PARAMETERS);
#define COUNT (sizeof cases / sizeof *cases)
#define IS_WRONG(got) (SLACK ? (uint32_t)((got) - one->result + SLACK) > 2u * SLACK : (got) != one->result)

#ifdef __AVR__
#include <avr/io.h>
#include <stdlib.h>
static void say(const char *text) {
    for (; *text; text++) {
        loop_until_bit_is_set(UCSR0A, UDRE0);
        UDR0 = *text;
    }
}
int main(void) {
    char digits[8];
    uint16_t slowest = 0, wrong = 0;
    UCSR0B = _BV(TXEN0);
    TCCR1B = _BV(CS10);
    for (const struct one *one = cases; one < cases + COUNT; one++) {
        const ARGUMENT i = one->i, j = one->j;
        TCNT1 = 0;
        const RESULT result = probe(ARGUMENTS);
        const uint16_t cycles = TCNT1;
        wrong += IS_WRONG(result);
        if (cycles > slowest) slowest = cycles;
    }
    say(wrong ? "wrong " : "right ");
    say(utoa(slowest, digits, 10));
    say("\\n");
    __asm__("cli\\n sleep");
}
#else
void _start(void) {
#ifdef __riscv
    __asm__ volatile(".option push\\n .option norelax\\n la gp, __global_pointer$\\n .option pop" : : : "memory");
#endif
    unsigned wrong = 0;
    for (const struct one *one = cases; one < cases + COUNT; one++) {
        const ARGUMENT i = one->i, j = one->j;
        wrong |= IS_WRONG(probe(ARGUMENTS));
    }
#ifdef __riscv
    // An RV32E core passes the number of a system call in t0.
    __asm__("mv a0, %0\\n li t0, 93\\n" : : "r"(wrong) : "a0", "t0");
#ifndef __riscv_32e
    __asm__("li a7, 93");
#endif
    __asm__("ecall");
#else
    __asm__("mov r0, %0\\n mov r7, #1\\n svc 0" : : "l"(wrong) : "r0");
#endif
}
#endif
"""


@dataclass
class Measured:
    flash: int
    cycles: int


def run(*words: object, folder: Path) -> str:
    command = [str(word) for word in words]
    done = subprocess.run(command, cwd=folder, capture_output=True, errors="replace", check=False)
    if done.returncode:
        raise SystemExit(f"FAILED: {words[0]} exits with {done.returncode}: {done.stderr}")
    return done.stdout + done.stderr


def write_probe(folder: Path, types: list[str]) -> None:
    """The probe takes arguments of these types, and calls `t_get` from t.h."""
    names = "ij"[: len(types)]
    parameters = ", ".join(map(" ".join, zip(types, names, strict=True)))
    body = f"t_value value; return t_get({', '.join(names)}, &value) ? value : 0;"
    (folder / "probe.c").write_text(f'#include "t.h"\nt_value probe({parameters}) {{ {body} }}\n')


def write_sources(folder: Path, dimensions: int, cases: list[tuple[int, int, int]]) -> None:
    """Writes the probe and its driver. A case is i, j and the result."""
    write_probe(folder, ["uint16_t"] * dimensions)
    result = re.findall(r"typedef (\w+) t_value", (folder / "t.h").read_text())[0]
    write_driver(folder, ["uint16_t"] * dimensions, result, cases)


def write_driver(
    folder: Path, types: list[str], result: str, cases: list[tuple[int, int, int]], slack: int = 0
) -> None:
    """The arguments all have one type. A result may be `slack` away from its case's."""
    names = "ij"[: len(types)]
    parameters = ", ".join(map(" ".join, zip(types, names, strict=True)))
    macros = {
        "RESULT": result,
        "ARGUMENT": types[0],
        "PARAMETERS": parameters,
        "ARGUMENTS": ", ".join(names),
        "SLACK": slack,
    }
    rows = "".join(f"{{{i}, {j}, {value}}}," for i, j, value in cases)
    (folder / "cases.h").write_text(
        "".join(f"#define {name} {text}\n" for name, text in macros.items())
        + f"static const struct one {{ ARGUMENT i, j; RESULT result; }} cases[] = {{{rows}}};\n"
    )
    (folder / "driver.c").write_text(DRIVER)


def results_on_host(folder: Path, indices: range) -> list[int]:
    """What `t_get` from t.h gives at each index, for a table of one dimension."""
    call = 'if (t_get(i, &value)) printf("%ld\\n", (long)value);'
    loop = f"t_value value; for (uint32_t i = {indices.start}; i < {indices.stop}; i++) {call}"
    (folder / "host.c").write_text(f'#include <stdio.h>\n#include "t.h"\nint main(void) {{ {loop} }}\n')
    run("cc", "-fsanitize=undefined", "-fno-sanitize-recover=all", "host.c", "-o", "host", folder=folder)
    return [int(word) for word in run("./host", folder=folder).split()]


def flash(folder: Path, compiler: list[str], linked: Sequence[str] = ()) -> int:
    """The bytes of the probe, with whatever it needs of `linked` and of the compiler's own. Only libm may take RAM."""
    run(*compiler, "-nostartfiles", "-Wl,-e,probe", "probe.c", *linked, "-lgcc", "-o", "alone", folder=folder)
    listing = run(compiler[0].replace("gcc", "size"), "-A", "alone", folder=folder)
    sizes = {
        words[0]: int(words[1])
        for words in map(str.split, listing.splitlines())
        if len(words) == 3 and words[1].isdigit()
    }
    if (sizes.get(".data") or sizes.get(".bss")) and "-lm" not in linked:
        raise SystemExit("FAILED: the lookup takes static RAM")
    return sizes[".text"] + sizes.get(".rodata", 0) + sizes.get(".data", 0)


def on_avr(folder: Path, linked: Sequence[str] = ()) -> Measured:
    run(*AVR, "driver.c", "probe.c", *linked, "-o", "whole", folder=folder)
    said = re.search(r"right (\d+)", run("simavr", "-m", "atmega644p", "-f", 16_000_000, "whole", folder=folder))
    if not said:
        raise SystemExit("FAILED: a wrong value on AVR")
    return Measured(flash(folder, AVR, linked), int(said[1]))


def cortex_m0_cycles(mnemonic: str, operands: str, jumps: bool) -> int:
    """The cycles of one instruction, with the one-cycle multiplier and memory that does not wait."""
    if "{" in operands:
        return 2 + operands[operands.index("{") :].count(",") + 2 * jumps
    if mnemonic.startswith(("ldr", "str")):
        return 2
    return 1 + 2 * jumps + (mnemonic == "bl")


def cycles_of_calls(folder: Path) -> list[int]:
    """Runs the program `whole` for a Cortex-M0, and gives the cycles of each call that its `_start` makes."""
    run("qemu-arm", "-singlestep", "-d", "exec,nochain", "-D", "trace", "whole", folder=folder)
    listing = run("arm-none-eabi-objdump", "-d", "whole", folder=folder)
    rows = re.findall(r"^ +(\w+):\t([0-9a-f ]+)\t(\S+)\t?(.*)", listing, re.MULTILINE)
    code = {int(at, 16): (2 * len(encoding.split()), name, operands) for at, encoding, name, operands in rows}
    steps = re.findall(r"\[\w+/(\w+)/.*\] ?(\w*)", (folder / "trace").read_text())
    calls, caller = [], "_start"
    for (at, function), (following, _) in itertools.pairwise(steps):
        size, mnemonic, operands = code[int(at, 16)]
        if function != "_start":
            calls += [0] * (caller == "_start")
            calls[-1] += cortex_m0_cycles(mnemonic, operands, int(following, 16) != int(at, 16) + size)
        caller = function
    return calls


def on_cortex_m0(folder: Path, linked: Sequence[str] = ()) -> Measured:
    run(*CORTEX_M0, "driver.c", "probe.c", *linked, "-o", "whole", folder=folder)
    return Measured(flash(folder, CORTEX_M0, linked), max(cycles_of_calls(folder)))


def most_instructions(folder: Path, compiler: list[str], linked: Sequence[str]) -> int:
    """The instructions of the probe's slowest call, on Arm or RISC-V."""
    run(*compiler, "-nostartfiles", "driver.c", "probe.c", *linked, "-lgcc", "-o", "whole", folder=folder)
    emulator = "qemu-riscv32" if compiler[0].startswith("riscv") else "qemu-arm"
    run(emulator, "-singlestep", "-d", "exec,nochain", "-D", "trace", "whole", folder=folder)
    functions = re.findall(r"\[\w+/\w+/.*\] ?(\w*)", (folder / "trace").read_text())
    calls = itertools.groupby(functions, lambda function: function != "_start")
    return max(len(list(steps)) for is_call, steps in calls if is_call)


CHIPS = {"cortex-m0": on_cortex_m0, "avr": on_avr}
