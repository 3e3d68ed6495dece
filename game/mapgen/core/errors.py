"""Floor generation exceptions."""


class GenerationFailedError(Exception):
    """The current generation attempt cannot be completed; the caller retries."""
