// Steps through the frames kept around a call.

for (const clip of document.querySelectorAll(".clip")) {
  const slider = clip.querySelector("input");
  const frames = slider.dataset.frames.split(" ");
  slider.addEventListener("input", () => {
    clip.querySelector("img").src = frames[slider.valueAsNumber];
  });
}
