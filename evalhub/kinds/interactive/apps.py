from collections.abc import Iterable

from django.apps import AppConfig

from evalhub.registration import Routes, SiteApp, Stylesheet


class InteractiveConfig(SiteApp, AppConfig):
    name = "evalhub.kinds.interactive"
    kinds = ("interactive",)

    def parts(self) -> Iterable[object]:
        from evalhub.analysis.extensions import Addition, ExampleView, Tab
        from evalhub.analysis.home import Highlight
        from evalhub.benchmarks.set_updates import Appender
        from evalhub.demo.loading import Demo
        from evalhub.kinds.interactive import append_log, filters, simulated_log

        return [
            Routes("evalhub.kinds.interactive.urls"),
            Stylesheet("kinds/interactive/interactive.css"),
            ExampleView(word_diffs=False),
            Tab("Adaptation", "adaptation", 15),
            Addition("status", "kinds/interactive/status.html"),
            *filters.FILTERS,
            Appender(append_log.append_batch, append_log.mend_log),
            Demo(
                "interactive",
                "interactive translation",
                "A word predictor that learns while a translator types, beside one that does not.",
                Highlight("See it adapt", "coffee-machine/adaptation/"),
                lambda: [simulated_log.simulated_set()],
            ),
        ]
