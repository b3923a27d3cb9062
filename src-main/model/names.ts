import { randomInt, type Step } from './step';

const ADJECTIVES =
  `able amber azure bold brave brisk calm civil clear clever coral cosy crisp deft eager early
  fair fleet fond frank fresh gentle glad golden grand hardy hazel honest ivory jade jolly keen kind lively
  loyal lucid lunar merry mild misty neat nimble noble olive plucky polar prime proud quick quiet rapid ready
  rosy ruby sage sharp silver snowy solar spry steady sunny swift tidy true vivid warm wise witty`.split(
    /\s+/,
  );

const ANIMALS = `alpaca badger beaver bison bobcat camel condor crane cricket curlew dingo dolphin dove eagle
  egret elk falcon ferret finch fox gannet gecko gibbon hare hawk heron ibex ibis jay kestrel kite koala lark
  lemur llama lynx magpie marmot marten mink moose newt ocelot orca oriole osprey otter owl panda petrel
  plover puffin puma quail raven robin salmon seal stoat stork swan tapir tern tiger trout walrus wren yak
  zebra`.split(/\s+/);

/** A name such as `brisk-otter` that no other pane has. */
export function generateName(step: Step, taken: ReadonlySet<string>): string {
  const name = `${ADJECTIVES[randomInt(step, ADJECTIVES.length)]}-${ANIMALS[randomInt(step, ANIMALS.length)]}`;
  return taken.has(name) ? generateName(step, taken) : name;
}
