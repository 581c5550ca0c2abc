"""A set's scores as the client returns them."""

from typing import Any

from evalhub.client.errors import ClientError

_FIGURES = ["score", "low", "high"]


class Scores(dict[str, dict[str, dict[str, Any]]]):
    """By system and metric: `score`, `low` and `high`."""

    def to_pandas(self) -> Any:
        """A DataFrame with a row for each system and metric."""
        try:
            import pandas
        except ImportError as error:
            raise ClientError("A DataFrame needs pandas: pip install pandas") from error
        rows = [{"system": name, "metric": metric, **own} for name in self for metric, own in self[name].items()]
        frame = pandas.DataFrame(rows, columns=None if rows else ["system", "metric", *_FIGURES])
        return frame.astype(dict.fromkeys(_FIGURES, float))
