// Steps through the frames kept around a call, each with its time.

for (const clip of document.querySelectorAll(".clip")) {
  const slider = clip.querySelector("input");
  const captions = [...clip.querySelectorAll("p")];
  slider.addEventListener("input", () => {
    const shown = captions[slider.valueAsNumber];
    for (const caption of captions) caption.hidden = caption !== shown;
    clip.querySelector("img").src = shown.dataset.frame;
  });
}
