import re
import tomllib


def test_the_recipe_asks_for_the_same_packages(project):
    recipe = (project / "recipe/recipe.yaml").read_text().replace(" ", "")
    listed = set(re.findall(r"^-(\S+?)(?:\.\*)?$", recipe, re.MULTILINE))
    listed |= set(re.findall(r'install--no-deps"(\S+)"', recipe))

    environment = (project / "environment.yml").read_text()
    pinned = {name + version for name, version in re.findall(r"- ([\w-]+)=(\S+)", environment)}
    assert "libarrow" in "".join(pinned)
    python = tomllib.loads((project / "pyproject.toml").read_text())
    required = {
        *python["build-system"]["requires"],
        *python["project"]["dependencies"],
        *python["project"]["optional-dependencies"]["dask"],
    }
    assert (pinned | required) - listed == set()
