"""The ways to rate an item. A new one is a `Protocol` among an app's parts, and the template of its form."""
