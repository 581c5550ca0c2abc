from django.apps import AppConfig
from django.db.models.signals import post_delete


class BenchmarksConfig(AppConfig):
    name = "evalhub.benchmarks"

    def ready(self) -> None:
        from evalhub.benchmarks.media import delete_media

        post_delete.connect(delete_media, self.get_model("EvalSet"))
