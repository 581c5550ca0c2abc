from collections.abc import Iterable
from pathlib import Path

from django.apps import AppConfig

from evalhub.registration import Routes, SiteApp, Stylesheet


class OpenIeConfig(SiteApp, AppConfig):
    name = "evalhub.kinds.oie"
    kinds = ("oie",)

    def parts(self) -> Iterable[object]:
        from evalhub.analysis.extensions import Addition, ExampleView, Tab
        from evalhub.analysis.home import Highlight
        from evalhub.benchmarks.set_updates import GoldMerger
        from evalhub.demo.loading import Demo
        from evalhub.kinds.oie import filters, gold_merging, label_targets, panel, sentence_view
        from evalhub.kinds.oie.dashboard import confirmed_errors
        from evalhub.kinds.oie.files import exports

        return [
            Routes("evalhub.kinds.oie.urls"),
            Stylesheet("kinds/oie/oie.css"),
            Stylesheet("kinds/oie/editing.css"),
            ExampleView(load=sentence_view.draw, outputs_as_text=False),
            Tab("Dashboard", "oie-dashboard", 15),
            Tab("Files", "oie-files", 90),
            *(Addition(place, f"kinds/oie/parts/{place}.html") for place in ("task", "status", "controls", "gold")),
            panel.PANEL,
            *filters.FILTERS,
            confirmed_errors.FILTER,
            GoldMerger(gold_merging.RelationMerge),
            *label_targets.TARGETS,
            exports.LABELS_AS_BRAT,
            Demo.of_folder(
                "oie",
                "open information extraction",
                "Tuples are matched with gold relations, and errors are counted by class.",
                Highlight("Open the dashboard", "local-news/dashboard/"),
                Path(self.path, "demo"),
            ),
        ]
