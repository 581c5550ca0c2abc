from django.utils.text import get_text_list


def counts_of(*things: tuple[int, str, str]) -> str:
    """Such as “1 example and 2 people”, from each number with its singular and plural. Zeros are left out."""
    return str(
        get_text_list([f"{count:,} {one if count == 1 else many}" for count, one, many in things if count], "and")
    )
