// The address holds what is on view, as `#REF?file=a.py&failures=1`, so that Reload and Back work.

/** `place` has the open turn's `ref`, and any other fields. Empty ones are left out. */
function addressOf({ ref = "", ...fields }) {
  const query = String(new URLSearchParams(Object.entries(fields).filter(([, value]) => value)));
  return `#${encodeURIComponent(ref)}${query && `?${query}`}`;
}

function placeOf(address) {
  const [, ref, query] = address.match(/^#?([^?]*)(.*)/s);
  return Object.fromEntries([...new URLSearchParams(query), ...new URLSearchParams(`ref=${ref}`)]);
}

const currentPlace = () => placeOf(location.hash);

/** Goes to a place by a step that Back undoes. */
function pushPlace(place) {
  const address = addressOf(place);
  if (address !== addressOf(currentPlace())) history.pushState(null, "", address);
}

/** Changes these fields of the present place, and adds no step. */
function amendPlace(fields) {
  history.replaceState(null, "", addressOf({ ...currentPlace(), ...fields }));
}

/** A link that opens a turn, at the words of `quote` if it has any. */
function turnLink({ ref, quote }, ...children) {
  return Object.assign(element("a", children), { href: addressOf({ ref, quote }) });
}
