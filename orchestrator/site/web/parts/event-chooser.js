// The choice of an event, on the pages whose path names none.

import { url } from '../api.js';
import { field, select } from './forms.js';

/**
 * The event that the address's query names, or else the first. It is undefined if there is none.
 * @param {EventListing[]} events
 */
export function chosenEvent(events) {
  const chosenId = new URLSearchParams(location.search).get('event');
  return events.find((event) => event.id === chosenId) ?? events[0];
}

/**
 * A list that loads the page again for another event.
 * @param {EventListing[]} events
 */
export function eventChooser(events) {
  if (events.length < 2) {
    return null;
  }
  const choices = events.map(({ id, name }) => ({ value: id, text: name }));
  const list = select(choices, chosenEvent(events).id);
  list.onchange = () => location.assign(url`?event=${list.value}`);
  return field('Event', list);
}
