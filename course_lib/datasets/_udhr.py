"""The Universal Declaration of Human Rights, paragraph by paragraph, in twenty languages."""

from functools import cache

from course_lib.datasets._dataset import Dataset, DataStatement
from course_lib.datasets._downloaded import nltk_member

LANGUAGES = {
    "Afrikaans": ("afr", "017274639c2163f7c4425368f3e52f55ee89140198116f569ab5d826469d10ce"),
    "Czech": ("ces", "1eed312366bf4748823b3ce3f5f3975f13d1bff77b456e117f5727844ced8c4d"),
    "Danish": ("dan", "7e48c069fa39df93d96e49ac0d3073794e9bf6b93d3797dcbee8c7e15fd21fc2"),
    "Dutch": ("nld", "b6c4dd5fe7a8584f430082f5498e8a526abad6e0f854d3eecf6facae7a8c15cd"),
    "English": ("eng", "bbb18530dd8470980acb01971a0c5ca3c4dd3b69ba50c9922929211732d08888"),
    "Finnish": ("fin", "f1e853df0c299fe2ab46aac144bf5c6a6119bf44965f7deb2f204e8e64ab93cf"),
    "French": ("fra", "5857e4eacde2c0731a8e82412913f4c2f7bf2c1c6b7c7f8418dce0e1907a3442"),
    "Galician": ("glg", "3dc45be1f6bf26eb9479a3edf752fb653fe9b0cd3957783dd879d0f7c9f73c89"),
    "German": ("deu", "a3a5e4df6b755cb7b326341da3f255c2d6bfa5feabe13962479d7870c0ac9ba6"),
    "Greek": ("ell_monotonic", "1c85f1649bc45501ef1cb047e0d69618c0dfb40193462f193e87e6962752acf1"),
    "Italian": ("ita", "a6d4e8577f253a1e53c1279525cdee00048fc518290583e1521ccfc96679b379"),
    "Norwegian": ("nob", "8e3533ad9cde97b9e67cc641d505a8435cca44f6a434a373ae99ea93f39b5fce"),
    "Polish": ("pol", "5a79d8b5a1e5efb92a5c9484f975adbbc0a827d9d7eca9818912cfa096b2e329"),
    "Portuguese": ("por_PT", "7b0471b50068dd8d5d04beafc5cc628bbdca9ec066c4af1e9abc8f424335d8af"),
    "Russian": ("rus", "acd4ee5b872cce6e522d94bd5bdd5faa6dcc9986207310df5f5a3bad89f4c6cd"),
    "Scots": ("sco", "f984276721a378bd4699536f8ce0971fcc499a6a6bccba5e67a477193f294eaa"),
    "Slovak": ("slk", "713d4e43f87d92e21f138d4ad8f3fa1a1dfe76da9936a9b984140c17811387f7"),
    "Spanish": ("spa", "1bf73f972d21be83c87a61e61b05456b7b77b51d3459813809697d9b0ca09e4c"),
    "Swedish": ("swe", "2cb210eb9524253713875854445fc5eca98c8ae908e155c0e4143945d2fadb92"),
    "Ukrainian": ("ukr", "d05dd4514e744d9e4b9fd76f46e5468eedcf05b84745483bcbb1b520e9e1d199"),
}
FILES = {
    language: nltk_member(f"udhr/{code}.txt", "udhr2", checksum) for language, (code, checksum) in LANGUAGES.items()
}
SHORTEST = 40  # characters; shorter lines are mostly headings, such as "Article 3"

STATEMENT = DataStatement(
    title="the Universal Declaration of Human Rights",
    source="About 60 paragraphs in each of 20 European languages, from the UDHR in Unicode project by way of NLTK. "
    "Norwegian is Bokmål. Lines of under 40 characters, mostly headings, are left out.",
    labelled_by="Nobody had to: a paragraph's label is the language of its translation.",
    terms="Public domain, according to NLTK.",
    flaws="It is one short legal text, so it says little about everyday writing. The texts are parallel: a test "
    "paragraph's translations are usually in the training part, which can pull it towards a closely related language.",
    citation="United Nations (1948), Universal Declaration of Human Rights.",
)


def load() -> Dataset[str]:
    texts, labels = zip(*_read())
    return Dataset(texts, labels, name="udhr", statement=STATEMENT)


@cache
def _read() -> list[tuple[str, str]]:
    lines = ((line, language) for language, file in FILES.items() for line in file.read_lines())
    return [(line.replace("\N{HYPHEN}", "-"), language) for line, language in lines if len(line) >= SHORTEST]
