from wearable_vo2.research.training.card import TrainingSettings

__all__ = ["TrainingSettings"]
