"""The judge on a site: what a manager agrees to, what it may cost, and the job that asks.

A page gets an estimate from `spending.estimator`, and shows it as `consents.Terms` in a `forms.ConsentForm`.
`consents.agree` stores the answer, and a job then sends inside `spending.asking`.
"""
