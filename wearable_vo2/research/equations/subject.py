from wearable_vo2.research.equations.equation import Subject

__all__ = ["Subject"]
