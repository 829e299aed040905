from tests.support.bots import arena

__all__ = ["arena"]
