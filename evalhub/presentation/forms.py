from django.forms.renderers import TemplatesSetting


class Renderer(TemplatesSetting):
    """Draws every form in the site's own style."""

    form_template_name = "presentation/forms/form.html"
    field_template_name = "presentation/forms/field.html"
