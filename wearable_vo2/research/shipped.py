from wearable_vo2.research.predictors import SHIPPED

__all__ = ["SHIPPED"]
