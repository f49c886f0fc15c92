"""Tables of the kinds that firmware has. Each is its shape and its values in row-major order."""

import math
import random
from collections.abc import Callable

Sample = tuple[tuple[int, ...], list[int]]


def curve(length: int, function: Callable[[float], float]) -> Sample:
    """`function` is given the index over the length."""
    return (length,), [round(function(at / length)) for at in range(length)]


def crc(polynomial: int) -> Sample:
    def entry(byte: int) -> int:
        for _ in range(8):
            byte = (byte >> 1) ^ (polynomial if byte & 1 else 0)
        return byte

    return (256,), [entry(byte) for byte in range(256)]


def all_samples() -> dict[str, Sample]:
    chance = random.Random(1)
    rainbow = [
        round(127.5 + 127.5 * math.cos(3.1 * step / 200 + shift)) for step in range(200) for shift in (0, 2.2, 3.9)
    ]
    return {
        "sine, 360 degrees": curve(360, lambda x: 10000 * math.sin(math.tau * x)),
        "sine, clipped Q15": curve(1024, lambda x: min(32767, 32768 * math.sin(math.tau * x))),
        "Hann window": curve(500, lambda x: 4095 * math.sin(math.pi * x) ** 2),
        "lightness to PWM": curve(1024, lambda x: 1023 * ((x + 0.16) / 1.16) ** 3),
        "thermistor": curve(1024, lambda x: 10 / (1 / 298.15 + math.log((x + 0.01) / (1.01 - x)) / 3435) - 2731.5),
        "arctangent": curve(2048, lambda x: 65535 * math.atan(x) / (math.pi / 4)),
        "note frequencies": curve(128, lambda x: 8175.8 * 2 ** (128 * x / 12)),
        "CRC-8": crc(0x8C),
        "CRC-32": crc(0xEDB88320),
        "bit reversal": ((256,), [int(f"{byte:08b}"[::-1], 2) for byte in range(256)]),
        "colour map": ((200, 3), rainbow),
        "sparse events": ((4000,), [chance.randrange(1, 60000) * (chance.random() < 0.06) for _ in range(4000)]),
        "letters": ((8192,), [int(chr(point).isalpha()) for point in range(8192)]),
        "noise": ((300,), [chance.randrange(4096) for _ in range(300)]),
    }
