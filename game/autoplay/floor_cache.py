"""Cache of deserialized visited floors and their landmarks."""

from game.autoplay.landmarks import Landmark, list_landmarks
from game.engine.game import Game
from game.engine.serialization import deserialize_floor
from game.model.floor import Floor


class FloorCache:
    """Caches each visited floor and its landmarks until the floor or the identified items
    change.
    """

    def __init__(self, game: Game) -> None:
        self._game = game
        self._floors: dict[str, tuple[bytes, Floor]] = {}
        self._active_floor = game.world.floor
        # Checked against storage since the last floor change.
        self._validated_floor_ids: set[str] = set()
        self._landmarks: dict[str, tuple[Floor, int, list[Landmark]]] = {}

    def get_floor(self, floor_id: str) -> Floor:
        game = self._game
        if floor_id == game.world.floor.floor_id:
            return game.world.floor
        if self._active_floor is not game.world.floor:  # storage changes only on a floor change
            self._active_floor, self._validated_floor_ids = game.world.floor, set()
        if floor_id not in self._validated_floor_ids:
            serialized, cached = game.stored_floors[floor_id], self._floors.get(floor_id)
            if cached is None or cached[0] != serialized:
                self._floors[floor_id] = serialized, deserialize_floor(serialized).floor
            self._validated_floor_ids.add(floor_id)
        return self._floors[floor_id][1]

    def list_floors(self) -> list[Floor]:
        """Return every visited floor, the current one first."""
        current_floor = self._game.world.floor
        return [
            current_floor,
            *(
                self.get_floor(floor_id)
                for floor_id in self._game.stored_floors
                if floor_id != current_floor.floor_id
            ),
        ]

    def get_landmarks(self, floor: Floor) -> list[Landmark]:
        world = self._game.world
        identified_count, cached = len(world.run.identified), self._landmarks.get(floor.floor_id)
        if (
            floor is world.floor
            or cached is None
            or cached[0] is not floor
            or cached[1] != identified_count
        ):
            cached = self._landmarks[floor.floor_id] = (
                floor,
                identified_count,
                list_landmarks(world, floor),
            )
        return cached[2]

    def preload_floors(self) -> None:
        """Fill the cache for all inactive floors; call while waiting for input."""
        for floor in self.list_floors()[1:]:
            self.get_landmarks(floor)
