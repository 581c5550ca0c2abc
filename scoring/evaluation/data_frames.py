"""Results as a pandas DataFrame. Nothing else needs pandas, so it is imported only here."""

from typing import Any

from scoring.errors import Unavailable


def data_frame(content: Any) -> Any:
    try:
        import pandas
    except ImportError as error:
        raise Unavailable("A DataFrame needs pandas: pip install pandas") from error
    return pandas.DataFrame(content)
