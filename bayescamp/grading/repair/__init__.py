"""From whatever was handed in to today's lesson with the student's work in it.

reading ─▶ choosing ─▶ matching ─┬─▶ code ─────────────┬─▶ rebuilding
                                 └─▶ prose, pictures ──┘
"""
