"""What each kind of task adds to the site. Every package here is an app, and is found without being listed."""

import pkgutil


def kind_packages() -> list[str]:
    return [module.name for module in pkgutil.iter_modules(__path__, f"{__name__}.") if module.ispkg]
