// One word, taken apart into its fields.

import type { WordFields } from "../model";
import { Icon } from "../page/Icon";
import { examinedWord } from "../page/layout";

export function WordCard({ word }: { word: WordFields }) {
  return (
    <section class="word-card" aria-label="The chosen word">
      <div class="heading">
        <p>
          <code>{[word.couple, word.name].filter(Boolean).join(" ") || word.place}</code> <b>{word.kind}</b>{" "}
          {word.value}
        </p>
        {word.leadsTo && <button onClick={() => (examinedWord.value = word.leadsTo)}>Follow</button>}
        <button class="quiet" aria-label="Close the word" onClick={() => (examinedWord.value = null)}>
          <Icon name="close" />
        </button>
      </div>
      <dl>
        {word.fields.map(({ name, place, value, bits }) => (
          <div key={place} style={{ flexGrow: bits.length }}>
            <dt>
              {name.replaceAll("_", " ")} <small>{place}</small>
            </dt>
            <dd>
              {value} <small>{bits}</small>
            </dd>
          </div>
        ))}
      </dl>
    </section>
  );
}
