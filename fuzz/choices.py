"""Let a fuzzer's bytes choose, so that a small change of the bytes is a small change of a well-formed input."""

_BYTE = 256


def chooser(data):
    """A function that picks one of some options with the next bytes. After the last byte it picks the first."""
    rest = iter(data)

    def pick(options):
        number = next(rest, 0)
        if len(options) > _BYTE:
            number = number * _BYTE + next(rest, 0)
        return options[number % len(options)]

    return pick


def chunks(data, size):
    """The whole pieces of one size."""
    return [data[start : start + size] for start in range(0, len(data) - size + 1, size)]
