from django import template

from evalhub.importing.baselines import baselines_for

register = template.Library()
register.simple_tag(baselines_for)
