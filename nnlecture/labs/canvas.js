// Keeps a <canvas> showing the model's frame: a whole picture, the base, under patches.
const REST = 150; // milliseconds without a new frame, after which the picture is made sharp

const load = (jpeg) =>
  new Promise((done) => {
    const image = Object.assign(new Image(), { onload: () => done(image) });
    image.src = `data:image/jpeg;base64,${jpeg}`;
  });

function painter(canvas, model) {
  const [width] = ([canvas.width, canvas.height] = model.get("shape"));
  let base, patches, whole, resting;
  let [density, asked, drawn] = [1, 0, 0];

  const askAtRest = () => {
    clearTimeout(resting);
    if (patches.length || canvas.width < density * width) resting = setTimeout(() => model.send({ density }), REST);
  };
  const draw = async () => {
    const rested = base !== model.get("base");
    if (!rested && patches === model.get("patches")) return; // both changed in one message
    if (rested) whole = load((base = model.get("base")));
    const [turn, places] = [++asked, (patches = model.get("patches"))];
    const [back, ...parts] = await Promise.all([whole, ...places.map(({ jpeg }) => load(jpeg))]);
    if (turn < drawn) return; // a later frame has loaded first
    drawn = turn;
    if (canvas.width !== back.width) [canvas.width, canvas.height] = [back.width, back.height];
    const context = canvas.getContext("2d");
    context.setTransform(back.width / width, 0, 0, back.width / width, 0, 0);
    context.drawImage(back, 0, 0, ...model.get("shape"));
    parts.forEach((part, index) => context.drawImage(part, places[index].x, places[index].y));
    canvas.dispatchEvent(new CustomEvent("load", { detail: { rested } })); // as an <img> would
    askAtRest();
  };
  // A browser that is short of memory may blank a canvas.
  canvas.addEventListener("contextrestored", () => draw((base = null)));

  return {
    draw,
    askAtRest,
    // Ask for as many pixels as the screen shows, in quarter steps.
    fit() {
      const needed = (canvas.clientWidth * devicePixelRatio) / width;
      density = Math.min(3, Math.max(1, Math.ceil(4 * needed - 0.2) / 4));
      askAtRest();
    },
    stop: () => clearTimeout(resting),
  };
}
