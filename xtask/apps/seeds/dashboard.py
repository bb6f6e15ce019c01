"""Fills studies.sqlite3 with three studies whose trials are the same on every run."""

import optuna

optuna.logging.disable_default_handler()


def loss(trial):
    rate = trial.suggest_float("rate", 0.001, 1, log=True)
    depth = trial.suggest_int("depth", 1, 9)
    return round((rate - 0.1) ** 2 + abs(depth - 4), 4)


for name in ["churn-forest", "churn-boosting", "prices-linear"]:
    study = optuna.create_study(
        study_name=name,
        storage="sqlite:///studies.sqlite3",
        sampler=optuna.samplers.RandomSampler(seed=1),
    )
    study.optimize(loss, n_trials=30)
