// What every form needs in the browser. The server's part is in evalhub/forms.

/** Signing in replaces the CSRF token, so the cookie may be newer than the token of a page that was open before. */
export const currentCsrfToken = () => document.cookie.match(/(?:^|; )csrftoken=(\w+)/)?.[1];

// Django checks the last of a field's values. The page's own token stays, since it marks a form that is sent twice.
document.addEventListener("formdata", ({ formData }) => {
  const token = currentCsrfToken();
  if (token && formData.has("csrfmiddlewaretoken")) formData.append("csrfmiddlewaretoken", token);
});

// The next page can arrive between the clicks of a double click, with another row's button under the pointer.
document.addEventListener("click", (event) => {
  const button = event.target.closest("button, input");
  if (event.detail > 1 && button?.type === "submit" && button.form?.getAttribute("method") === "post") event.preventDefault();
});
