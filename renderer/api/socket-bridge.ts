import { type Bridge, SOCKET_PATH } from '../../shared/bridge.ts';

const TOKEN_KEY = 'token';

/** Moves the token out of the address bar, to where a reload of this tab still finds it. */
function takeToken(): string {
  const given = new URLSearchParams(location.hash.slice(1)).get(TOKEN_KEY);
  if (given) {
    sessionStorage.setItem(TOKEN_KEY, given);
    history.replaceState(history.state, '', location.pathname);
  }
  return sessionStorage.getItem(TOKEN_KEY) ?? '';
}

export function openSocketBridge(onClose: (wasOpen: boolean) => void): Bridge {
  const socket = new WebSocket(`ws://${location.host}${SOCKET_PATH}?token=${takeToken()}`);
  const opened = new Promise((resolve) => socket.addEventListener('open', resolve));
  let wasOpen = false;
  socket.addEventListener('open', () => {
    wasOpen = true;
  });
  socket.addEventListener('close', () => onClose(wasOpen));
  // Pasting a new address that differs only in its token loads nothing by itself.
  addEventListener('hashchange', () => location.hash && location.reload());
  return {
    send: (message) => void opened.then(() => socket.readyState === WebSocket.OPEN && socket.send(message)),
    onMessage: (listener) => socket.addEventListener('message', ({ data }) => listener(data)),
  };
}
