from django.apps import AppConfig
from django.contrib import admin

from evalhub.forms.editing import EditingForm, EditingFormSet


class AdminPagesConfig(AppConfig):
    name = "evalhub.admin"
    label = "admin_pages"

    def ready(self) -> None:
        # Importing them registers them with the admin site.
        from evalhub.admin import accounts, jobs, runs, sets, tasks  # noqa: F401

        admin.autodiscover()
        _guard_against_stale_tabs()


def _guard_against_stale_tabs() -> None:
    """For every app's pages in the admin, those of Django and of outside kinds included."""
    for model_admin in admin.site._registry.values():
        for editor in (model_admin, *model_admin.inlines):
            if not issubclass(editor.form, EditingForm):
                editor.form = type(editor.form.__name__, (EditingForm, editor.form), {})
        for inline in model_admin.inlines:
            if not issubclass(inline.formset, EditingFormSet):
                inline.formset = type(inline.formset.__name__, (EditingFormSet, inline.formset), {})
