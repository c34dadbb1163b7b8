"""`check`: everything that decides a verdict on somebody's answer.

answer.py reads the candidate, and trial.py lists the conditions that it must meet. kkt.py, gap.py
and decision.py measure the three criteria. efforts.py tightens a measurement until verdict.py can
grade it. causes.py and mistakes.py only give hints.
"""
