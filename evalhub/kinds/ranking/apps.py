from collections.abc import Iterable
from pathlib import Path

from django.apps import AppConfig

from evalhub.registration import SiteApp, Stylesheet


class RankingConfig(SiteApp, AppConfig):
    name = "evalhub.kinds.ranking"
    kinds = ("ranking",)

    def parts(self) -> Iterable[object]:
        from evalhub.analysis.extensions import ExampleView
        from evalhub.analysis.home import Highlight
        from evalhub.benchmarks.set_updates import FixedFact
        from evalhub.demo.loading import Demo
        from evalhub.kinds.ranking import exports
        from evalhub.kinds.ranking.relevance import Relevance
        from scoring.ranking.questions import CANDIDATES

        return [
            Stylesheet("kinds/ranking/ranking.css"),
            ExampleView(word_diffs=False),
            FixedFact(CANDIDATES),
            Relevance(),
            *exports.FORMATS,
            Demo.of_folder(
                "ranking",
                "visual dialog",
                "Three systems rank 20 candidate answers to each question about a picture.",
                Highlight("See the rankings", "shapes/examples/"),
                Path(self.path, "demo"),
            ),
        ]
