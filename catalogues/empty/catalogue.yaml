format_version: 1
source: Nothing is taught, for a cell's first start
objects: {}
