from django.apps import AppConfig
from django.db.models.signals import post_delete


class BenchmarksConfig(AppConfig):
    name = "evalhub.benchmarks"

    def ready(self) -> None:
        from evalhub.benchmarks.long_lists import register_lookups
        from evalhub.benchmarks.media import delete_media

        register_lookups()
        post_delete.connect(delete_media, self.get_model("EvalSet"))
