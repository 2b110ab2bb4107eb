// The browser's half of picture.py. All text goes in as text, never as HTML.
function render({ model, el }) {
  const add = (parent, tag, name) =>
    parent.appendChild(Object.assign(document.createElement(tag), { className: `nnlecture-${name}` }));
  const hint = add(el, "div", "hint");
  const frame = add(el, "div", "frame");
  const image = add(frame, "canvas", "image");
  const players = add(el, "div", "players");
  const words = add(el, "div", "words");
  const caption = add(words, "div", "caption");
  const message = add(words, "div", "message");
  message.setAttribute("role", "status");
  image.setAttribute("role", "img");
  image.setAttribute("aria-label", model.get("alt"));
  hint.textContent = model.get("hint");

  const listeners = [];
  const follow = (name, show) => {
    const listener = () => show(model.get(name));
    listeners.push([`change:${name}`, listener]);
    model.on(`change:${name}`, listener);
    listener();
  };
  const paint = painter(image, model);
  follow("base", paint.draw);
  follow("patches", paint.draw);

  // Loading a clip is slow, so the players catch up when the control pauses, and play on.
  let pause;
  const showSounds = (sounds) => {
    while (players.children.length > sounds.length) players.lastChild.remove();
    sounds.forEach(({ label, wav }, index) => {
      const player = players.children[index] ?? add(players, "label", "player");
      const name = player.firstChild ?? add(player, "span", "name");
      const audio = player.children[1] ?? Object.assign(add(player, "audio", "audio"), { controls: true });
      const { paused, currentTime } = audio;
      name.textContent = audio.ariaLabel = label;
      URL.revokeObjectURL(audio.src);
      audio.src = URL.createObjectURL(new Blob([wav], { type: "audio/wav" }));
      if (!paused) Object.assign(audio, { currentTime }).play().catch(() => {});
    });
  };
  follow("sounds", (sounds) => {
    clearTimeout(pause);
    pause = setTimeout(showSounds, 150, sounds);
  });
  follow("caption", (text) => (caption.textContent = text));
  follow("message", (text) => (message.textContent = text));
  follow("failed", (failed) => {
    image.classList.toggle("nnlecture-stale", failed);
    paint.askAtRest(); // a lab that has failed cannot sharpen its last frame
  });

  // One invisible box lies over each panel that takes the pointer. Elsewhere a finger scrolls.
  const zones = model.get("zones").map((_, index) => {
    const zone = add(frame, "div", "zone");
    let stroke = null;
    const extend = (event) => {
      if (!stroke || !event.isPrimary) return;
      const box = image.getBoundingClientRect();
      const point = [(event.clientX - box.left) / box.width, (box.bottom - event.clientY) / box.height];
      stroke = { ...stroke, path: [...stroke.path, point] };
      const earlier = model.get("strokes").filter((other) => other.id >= seen() && other.id < stroke.id);
      model.set("strokes", [...earlier, stroke]);
      model.save_changes();
    };
    zone.onpointerdown = (event) => {
      if (event.button !== 0 || !event.isPrimary) return;
      zone.setPointerCapture(event.pointerId);
      const last = Math.max(seen(), ...model.get("strokes").map((other) => other.id));
      stroke = { id: last + 1, zone: index, path: [] };
      extend(event);
    };
    zone.onpointermove = extend;
    zone.onlostpointercapture = () => (stroke = null);
    return zone;
  });
  const seen = () => model.get("stroke_id"); // the kernel has no more need of earlier strokes
  follow("zones", (boxes) =>
    boxes.forEach(([left, bottom, right, top], index) => {
      zones[index].style.inset = [1 - top, 1 - right, bottom, left].map((s) => `${100 * s}%`).join(" ");
    }),
  );

  // The words take room but never give it back during a drag, so that the page does not jump.
  const watcher = new ResizeObserver(() => {
    if (!image.clientWidth) return;
    words.style.minHeight = `${words.offsetHeight}px`;
    paint.fit();
  });
  watcher.observe(image);
  watcher.observe(words);

  // In a lab the arrow keys belong to the sliders. Notebook 7 would take them for its shortcuts.
  const keepArrows = ({ key, target }) =>
    target.matches?.(".nnlecture-lab .noUi-handle") &&
    target.toggleAttribute("data-lm-suppress-shortcuts", key.startsWith("Arrow"));
  addEventListener("keydown", keepArrows, true);

  return () => {
    removeEventListener("keydown", keepArrows, true);
    watcher.disconnect();
    listeners.forEach(([event, listener]) => model.off(event, listener));
    clearTimeout(pause);
    paint.stop();
    el.querySelectorAll("audio").forEach((audio) => URL.revokeObjectURL(audio.src));
  };
}

export default { render };
