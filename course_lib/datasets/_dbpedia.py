"""A sample of DBpedia: Wikipedia abstracts, with 9 broad classes and 70 narrow ones."""

from dataclasses import replace
from functools import cache

from course_lib.datasets._dataset import DataStatement, SplitDataset
from course_lib.datasets._downloaded import Downloaded, github

ADDRESS = github("Emily-zero/HierHash", "1130881419b0af55eff064a3fc8d0ccde3d4d8db", "data/dbpedia")
FILES = {
    part: Downloaded(f"dbpedia-classes/{name}", f"{ADDRESS}/{name}", checksum)
    for part, name, checksum in [
        ("train", "val.csv", "2aacc6d899ef328b7dc20cbd1673ef4235e526fbed79a6d057ae9a97e6f729be"),
        ("test", "test.csv", "d8bb192d533d7de7036edb9437d2af0431fc04582ecd3645df489b9bbe036241"),
    ]
}

# The files number the classes from 1 and do not name them. These names are model-labelled, from examples of each class.
BROAD = "Event SportsSeason UnitOfWork Work TopicalConcept Device Place Species Agent"
NARROW = """
Tower Eukaryote Venue LegalCase BritishRoyalty Cleric Broadcaster SportsManager RouteOfTransportation Tournament
WrittenWork Building Athlete RacingDriver Settlement SportsTeam ComicsCharacter PeriodicalLiterature Presenter Group
Writer Song NaturalPlace Genre AmusementParkAttraction Olympics WinterSportPlayer Stream Wrestler MotorcycleRider
Plant BodyOfWater GridironFootballPlayer Politician Engine Cartoon NaturalEvent Infrastructure CelestialBody
EducationalInstitution Satellite SportsLeague SportsTeamSeason Horse MusicalWork Company Person SocietalEvent
Organisation Boxer SportFacility FloweringPlant Software OrganisationMember MusicalArtist FictionalCharacter Animal
Race VolleyballPlayer Artist Database Station FootballLeagueSeason Coach Comic Scientist ClericalAdministrativeRegion
RaceTrack SportsEvent Actor
"""

NINE = DataStatement(
    title="DBpedia abstracts, 9 classes",
    source="A sample of the DBPedia Classes extract: the openings of English Wikipedia articles, about 100 words each. "
    "The training and test parts are the validation and test files of the project that made the sample.",
    labelled_by="Volunteers mapped Wikipedia's infoboxes to DBpedia's classes. The sample gives only class numbers, "
    "so the class names here are model-labelled, from examples of each class.",
    terms="The sample states no licence. The text is Wikipedia's, so treat it as CC BY-SA 3.0.",
    flaws="The classes are very unequal: about half of the texts are Agent (people and organizations), and about one "
    "in a thousand is Device. Many articles follow a template. A few mention pornography. The split is not a "
    "published benchmark, and the extract's third level, of 219 classes, is absent.",
    citation='Lehmann et al. (2015), "DBpedia: A Large-scale, Multilingual Knowledge Base Extracted from Wikipedia", '
    "Semantic Web 6(2).",
)
SEVENTY = replace(
    NINE, title="DBpedia abstracts, 70 classes", flaws=f"Two of the 70 classes have no test text. {NINE.flaws}"
)


def load_9() -> SplitDataset[str]:
    return SplitDataset(_parts(0, BROAD.split()), name="dbpedia", statement=NINE)


def load_70() -> SplitDataset[str]:
    return SplitDataset(_parts(1, NARROW.split()), name="dbpedia_70", statement=SEVENTY)


def _parts(column: int, names: list[str]) -> dict[str, list[tuple[str, str]]]:
    return {part: [(row[2], names[int(row[column]) - 1]) for row in _read(part)] for part in FILES}


@cache
def _read(part: str) -> list[tuple[str, str, str]]:
    rows = FILES[part].read_rows()
    return [(broad, narrow, text.replace('\\"', '"').replace("\\n", "\n")) for broad, narrow, text in rows]
