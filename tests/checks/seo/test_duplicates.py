from random import Random

from wakeful.checks.seo.duplicates import near_duplicates, sketch_of


def words(random, count):
    return " ".join(f"w{random.randrange(5000)}" for _ in range(count))


def test_every_light_edit_is_found_and_nothing_else():
    random = Random(1)
    originals = {f"a{number}": words(random, 200) for number in range(100)}
    copies = {f"b{name}": f"{text} {words(random, 10)}" for name, text in originals.items()}
    texts = originals | copies
    sketches = {name: sketch_of(text) for name, text in texts.items()}
    assert near_duplicates(sketches, texts.__getitem__) == {name: name[1:] for name in copies}


def test_many_pages_alike_are_one_cluster_and_each_is_read_a_few_times_at_most():
    random = Random(2)
    shared = words(random, 100)
    for own, clusters in ((2, 1), (25, 0)):
        texts = {str(number): f"{shared} {words(random, own)}" for number in range(400)}
        read = []

        def text_of(name, texts=texts, read=read):
            read.append(name)
            return texts[name]

        found = near_duplicates({name: sketch_of(text) for name, text in texts.items()}, text_of)
        assert len(set(found.values())) == clusters
        assert len(read) <= 6 * len(texts)
