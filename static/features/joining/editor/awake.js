// Chrome freezes a hidden tab that keeps the processor busy, but not one that has an open WebRTC data channel.
// A Web Lock would do too, but needs HTTPS. So a hidden tab that plays opens a channel to itself.

let ends = [];

/** @param {boolean} wanted */
export async function keepAwake(wanted) {
  if (!wanted) for (const end of ends.splice(0)) end.close();
  if (!wanted || ends.length || !("onfreeze" in document && "RTCPeerConnection" in window)) return;
  ends = [new RTCPeerConnection(), new RTCPeerConnection()];
  const [one, other] = ends;
  one.onicecandidate = ({ candidate }) => other.addIceCandidate(candidate).catch(() => {});
  other.onicecandidate = ({ candidate }) => one.addIceCandidate(candidate).catch(() => {});
  one.createDataChannel("awake");
  await one.setLocalDescription();
  await other.setRemoteDescription(one.localDescription);
  await other.setLocalDescription();
  await one.setRemoteDescription(other.localDescription);
}
