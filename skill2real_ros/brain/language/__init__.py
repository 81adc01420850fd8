"""From text to typed meanings. It looks at no scene."""
