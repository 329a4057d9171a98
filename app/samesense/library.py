from samesense.engine import Comparer


class Engine(Comparer): ...
