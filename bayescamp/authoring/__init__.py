"""From an author's solutions and declarations to what students get. Nothing here knows the gradebook.

`declarations/` loads and proves exercises, with a class for each kind in `kinds/`. `lessons/` builds the students'
notebooks, which `bundle/` packs and `workspace` copies. `samples` fills them in as sample students would.
"""
