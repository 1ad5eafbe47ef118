"""Why a call to a gate gave no reply."""


class GateError(Exception):
    """The base of this package's errors. By itself, a wrong address or token setting."""


class Unreachable(GateError):
    """No answer came. If the request was sent, the gate may have acted on it."""


class Refused(GateError):
    """The gate answered with an error. `code` is the one to branch on."""

    def __init__(self, status: int, code: str, message: str) -> None:
        super().__init__(status, code, message)
        self.status, self.code, self.message = status, code, message

    def __str__(self) -> str:
        return self.message
