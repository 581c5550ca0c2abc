"""What a service raises when the stored state forbids a request. REST answers it with 409.

It is no exception of Django REST framework's, because importing those would slow the start of every command.
"""


class Conflict(Exception):
    default_detail = "This conflicts with what is stored."
    default_code = "error"

    def __init__(self, detail: str = "", code: str = "") -> None:
        self.detail, self.code = detail or self.default_detail, code or self.default_code
        super().__init__(self.detail)
